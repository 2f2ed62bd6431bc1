"""From a text to its words, and what is made of them: compounds, terms and explanations."""
