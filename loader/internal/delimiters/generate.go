package delimiters

//go:generate go run -C ../gen . -for delimiters -pkg delimiters -out ../delimiters/avx2_amd64.s -stubs ../delimiters/avx2_amd64.go
