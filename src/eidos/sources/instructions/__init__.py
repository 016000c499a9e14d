"""The lines of CLAUDE.md, AGENTS.md and their kin: finding them, scoring them, and holding the agent to them."""
