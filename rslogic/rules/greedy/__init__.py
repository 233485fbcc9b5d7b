"""The methods that grow or draw some rules."""
