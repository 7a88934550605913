"""The product as users meet it: hard inputs, plots, commands, the manual."""
