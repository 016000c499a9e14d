"""How likely a change is to need a fix. It is learned for each repository, apart from the findings on cheats."""
