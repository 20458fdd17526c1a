// Serves net/http/pprof on a free loopback port, which it prints, until its input closes.
package main

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	_ "net/http/pprof"
	"os"
	"runtime"
	"runtime/pprof"
	"time"
)

var kept []byte

//go:noinline
func allocate() { kept = make([]byte, 8<<20) }

// Spins only while it is being profiled.
//
//go:noinline
func spin(done <-chan struct{}) {
	for {
		select {
		case <-done:
			return
		default:
		}
	}
}

func nap() { time.Sleep(time.Hour) }

func main() {
	allocate()
	runtime.GC()
	go pprof.Do(context.Background(), pprof.Labels("user", "ann"), func(context.Context) { nap() })

	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		panic(err)
	}
	go http.Serve(listener, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		go spin(r.Context().Done())
		http.DefaultServeMux.ServeHTTP(w, r)
	}))
	fmt.Println(listener.Addr())
	io.Copy(io.Discard, os.Stdin)
}
