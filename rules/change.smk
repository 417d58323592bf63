# change
