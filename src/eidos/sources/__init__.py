"""What predicts. Sources never import each other."""
