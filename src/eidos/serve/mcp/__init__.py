"""The MCP server, on the official SDK."""
