module example.org/problems

go 1.18
