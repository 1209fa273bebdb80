# One schema and one set of queries serve both SQLite and PostgreSQL.
version: "2"
sql:
  - engine: postgresql
    schema: migrations
    queries: queries
    gen:
      go:
        package: db
        out: .
        output_db_file_name: queries.gen.go
        output_models_file_name: models.gen.go
        output_files_suffix: .gen
        query_parameter_limit: 3
        overrides:
          - column: "*.*_at"
            go_type: {type: Time}
