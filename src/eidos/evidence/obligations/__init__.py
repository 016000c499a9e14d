"""What a sentence obliges an agent to do, where a call can follow or break it."""
