package main

// Making calls: the token, the reason for a refusal, and when to try again.

import (
	"context"
	"crypto/rand"
	"fmt"
	"log"
	jitter "math/rand"
	"os"
	"strconv"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/keepalive"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"

	pb "handforhand/v1"
)

func connect() *grpc.ClientConn {
	server := os.Getenv("HANDFORHAND_SERVER")
	if server == "" {
		server = "127.0.0.1:50051"
	}
	// The pings drop a connection that has died in silence.
	pings := keepalive.ClientParameters{Time: 10 * time.Second, Timeout: 5 * time.Second}
	return must(grpc.Dial(server, grpc.WithInsecure(), grpc.WithKeepaliveParams(pings),
		grpc.WithUnaryInterceptor(retryUnary)))
}

// as gives the context for calls with a token.
func as(token string) context.Context {
	return metadata.AppendToOutgoingContext(context.Background(), "authorization", "Bearer "+token)
}

func newRequestID() string {
	id := make([]byte, 16)
	must(rand.Read(id))
	return fmt.Sprintf("%x", id)
}

// failureIn gives the server's reason and facts. An error from the way there has none.
func failureIn(err error) *pb.Failure {
	for _, detail := range status.Convert(err).Details() {
		if failure, ok := detail.(*pb.Failure); ok {
			return failure
		}
	}
	return nil
}

// passing says whether the same request may yet succeed.
func passing(failure *pb.Failure) bool {
	return failure == nil || codes.Code(failure.Code) == codes.Unavailable ||
		failure.Metadata["retry_after_ms"] != ""
}

// retrying repeats a call until it succeeds or is refused. Its request_id or turn_id makes that safe.
func retrying(call func() error) error {
	for {
		err := call()
		failure := failureIn(err)
		if err == nil || !passing(failure) {
			return err
		}
		log.Println("Trying again:", err)
		wait, _ := strconv.Atoi(failure.GetMetadata()["retry_after_ms"])
		time.Sleep(time.Duration(wait+jitter.Intn(500)) * time.Millisecond)
	}
}

func retryUnary(ctx context.Context, method string, request, reply any, conn *grpc.ClientConn,
	invoke grpc.UnaryInvoker, options ...grpc.CallOption) error {
	return retrying(func() error { return invoke(ctx, method, request, reply, conn, options...) })
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
