"""The track record for other programs and for people: MCP and the dashboard."""
