"""Sets indentation and spacing from the tokens alone, so that it works in any dialect."""
