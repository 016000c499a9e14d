#!/bin/sh
# Runs Eidos for the plugin. Written by scripts/plugins.py.
PATH="$PATH:$HOME/.local/bin"
export EIDOS_PLUGIN=claude
missing="The Eidos plugin needs the eidos command. In a clone of its repository, run: pipx install '.[mcp]'"

if command -v eidos >/dev/null; then
  [ "$1" = mcp ] && exec eidos mcp
  exec eidos hook claude 2>/dev/null
fi
[ "$1" = mcp ] && { echo "$missing" >&2; exit 1; }

cat >/dev/null
told="${XDG_STATE_HOME:-$HOME/.local/state}/eidos/missing-in-claude"
if [ "$1" = start ] && [ ! -e "$told" ] && mkdir -p "${told%/*}" && touch "$told"; then
  printf '{"systemMessage": "%s"}\n' "$missing"
fi 2>/dev/null
exit 0
