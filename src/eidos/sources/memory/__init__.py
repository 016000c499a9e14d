"""Each agent's memory: notes, their recall, and a ranking that adapts to what helped."""
