"""The grammar of shell commands, read tolerantly."""
