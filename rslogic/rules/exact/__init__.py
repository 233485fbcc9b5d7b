"""The methods that list every minimal rule."""
