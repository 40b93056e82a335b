"""What is kept between runs, in the user's cache folder. Any fault here makes a miss."""
