"""What the user says once and means for good: telling it, keeping it, and finding what it bears on."""
