"""What each harness writes and expects, turned into harness-neutral steps."""
