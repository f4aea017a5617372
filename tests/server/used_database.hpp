// A database as an operator may really have it, and not as initdb leaves it.
#pragma once

#include "postgres/migrate.hpp"
#include "support/postgres.hpp"

namespace ttt::server {

// It has another extension's operators and a publication, closes idle sessions almost at once, and
// has been vacuumed while our tables were empty.
inline void migrate_used(const test::Postgres& database) {
  database.sql("CREATE EXTENSION intarray; CREATE PUBLICATION everything FOR ALL TABLES");
  migrate(postgres::Url(database.url()));
  database.sql("VACUUM ANALYZE");
  database.sql(R"(
    DO $$ DECLARE name text; BEGIN
      FOR name IN SELECT tablename FROM pg_tables WHERE tablename LIKE 'ttt%' LOOP
        EXECUTE format('ALTER TABLE %I SET (autovacuum_enabled = false)', name);
      END LOOP;
    END $$;
    ALTER ROLE ttt SET idle_session_timeout = '1s')");
}

}  // namespace ttt::server
