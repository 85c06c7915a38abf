"""Takes in a merchant that `merchant export` wrote out, here or on another installation."""
