from eidos.harnesses.settings import Settings

SETTINGS = Settings(
    "gemini",
    "Gemini CLI",
    moved_by="GEMINI_CLI_HOME",
    moved_to=".gemini",
    hooks_file="{folder}/settings.json",
    mcp_file="{folder}/settings.json",
    project_mcp_file="{folder}/settings.json",
    timeout_unit=1000,
    switches_off={("hooksConfig", "enabled"): False},
)
