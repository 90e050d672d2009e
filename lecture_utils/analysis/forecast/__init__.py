"""Citation forecasts by the model of Wang, Song and Barabási: chapter 8."""
