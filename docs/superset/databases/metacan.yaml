database_name: metacan
sqlalchemy_uri: postgresql://metacan_reader:XXXXXXXXXX@localhost:5432/metacan
allow_csv_upload: false
allow_dml: false
extra: {}
uuid: 29b73bee-5b72-529f-995d-35a5cb17d2c8
version: 1.0.0
