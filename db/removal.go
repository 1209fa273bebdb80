package db

import "context"

// RemoveInstallation stops serving an installation's data, and starts the wait before it is erased.
func (s *Store) RemoveInstallation(ctx context.Context, id int64) error {
	return s.Transact(ctx, func(q *Queries) error {
		if err := q.MarkInstallationRemoved(ctx, Now(), id); err != nil {
			return err
		}
		return q.RemoveRepositories(ctx, Now(), id)
	})
}

// RemoveEach does the same for some of an installation's repositories.
func (s *Store) RemoveEach(ctx context.Context, installationID int64, repositoryIDs []int64) error {
	if len(repositoryIDs) == 0 {
		return nil
	}
	return s.Transact(ctx, func(q *Queries) error {
		for _, id := range repositoryIDs {
			if err := q.RemoveRepository(ctx, Now(), id, installationID); err != nil {
				return err
			}
		}
		return nil
	})
}
