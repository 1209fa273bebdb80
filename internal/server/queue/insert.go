package queue

import (
	"context"
	"errors"

	"github.com/riverqueue/river"
)

const largestBatch = 200

type insert struct {
	args river.JobArgs
	done chan error
}

// Add returns once the job is on disk.
func (q *Queue) Add(ctx context.Context, args river.JobArgs) error {
	request := insert{args, make(chan error, 1)}
	select {
	case q.inserts <- request:
		return <-request.done
	case <-q.stopped:
		return errors.New("the queue has stopped")
	case <-ctx.Done():
		return ctx.Err()
	}
}

// insertInBatches stores all the jobs that are waiting with one sync to disk.
func (q *Queue) insertInBatches(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case first := <-q.inserts:
			q.insert(ctx, q.gather(first))
		}
	}
}

func (q *Queue) gather(first insert) []insert {
	batch := []insert{first}
	for len(batch) < largestBatch {
		select {
		case next := <-q.inserts:
			batch = append(batch, next)
		default:
			return batch
		}
	}
	return batch
}

func (q *Queue) insert(ctx context.Context, batch []insert) {
	jobs := make([]river.InsertManyParams, len(batch))
	for i, request := range batch {
		jobs[i].Args = request.args
	}
	_, batchErr := q.client.InsertManyFast(ctx, jobs)
	for _, request := range batch {
		var err error
		if batchErr != nil { // one repeated or bad job must not fail the others
			_, err = q.client.Insert(ctx, request.args, nil)
		}
		request.done <- err
	}
}
