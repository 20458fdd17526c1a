package record

import "testing"

var divisor, result uint64 = 3, 1
var kept []byte

func BenchmarkMix(b *testing.B) {
	x := result
	for i := 0; i < b.N; i++ {
		x = ((x/divisor+1<<60)/divisor+1<<60)/divisor + 1<<60
	}
	result = x
}

func TestGrow(t *testing.T) {
	for i := 0; i < 2000; i++ {
		kept = make([]byte, 1<<16)
	}
}
