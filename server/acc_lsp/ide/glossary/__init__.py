"""What each op, clause, attribute and enum case of the dialect table means, as Markdown."""
