from eidos.harnesses.settings import Settings

SETTINGS = Settings(
    "codex",
    "Codex",
    moved_by="CODEX_HOME",
    hooks_file="{folder}/hooks.json",
    mcp_file="{folder}/config.toml",
    project_mcp_file="{folder}/config.toml",
    mcp_table="mcp_servers",
    mcp_options={"env_vars": ["EIDOS_HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"]},  # A server gets no others.
    approval="Codex silently skips a new or changed hook until you trust it: start Codex and run /hooks.",
)
