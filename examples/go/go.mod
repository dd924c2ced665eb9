module handforhand

go 1.19
