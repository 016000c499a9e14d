"""Each figure that a person sees, computed once for the command line, the dashboard and MCP."""
