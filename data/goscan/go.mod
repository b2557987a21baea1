module goscan

go 1.18
