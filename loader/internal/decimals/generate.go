package decimals

//go:generate go run -C ../gen . -for decimals -pkg decimals -out ../decimals/avx2_amd64.s -stubs ../decimals/avx2_amd64.go
