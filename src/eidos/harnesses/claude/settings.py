from eidos.harnesses.settings import Settings

SETTINGS = Settings(
    "claude",
    "Claude Code",
    moved_by="CLAUDE_CONFIG_DIR",
    hooks_file="{folder}/settings.json",
    mcp_file="{base}/.claude.json",
    project_mcp_file="{base}/.mcp.json",
    windows_shell="sh",
    switches_off={("disableAllHooks",): True},
)
