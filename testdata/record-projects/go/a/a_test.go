package a

import "testing"

var divisor, result uint64 = 3, 1

func churn(rounds int) {
	x := result
	for i := 0; i < rounds; i++ {
		x = ((x/divisor+1<<60)/divisor+1<<60)/divisor + 1<<60 // hot
	}
	result = x
}

func TestChurn(t *testing.T) { churn(50_000_000) }

func BenchmarkChurn(b *testing.B) { churn(b.N) }
