#include "postgres/postgres_schema.hpp"

#include <array>

namespace ttt::server {
namespace {

constexpr const char* kFormat1 = R"(
  -- One row. Nodes prove to one another that they could read the secret.
  CREATE TABLE ttt_cluster (format integer NOT NULL, secret text NOT NULL);
  INSERT INTO ttt_cluster VALUES (0, gen_random_uuid()::text || gen_random_uuid()::text);

  -- The leases. An ID is never used twice, so it is also the epoch of every match that it owns.
  CREATE SEQUENCE ttt_node_ids AS integer;
  CREATE TABLE ttt_nodes (
    id         integer PRIMARY KEY,
    address    text NOT NULL,
    expires_at timestamptz NOT NULL
  );
  -- Nodes whose lease has ended, until their live matches have been taken over.
  CREATE TABLE ttt_departed (id integer PRIMARY KEY);

  CREATE TABLE ttt_games (
    digest bytea PRIMARY KEY,  -- the SHA-256 of the source
    source bytea NOT NULL      -- a ttt.stored.Game
  );

  CREATE TABLE ttt_matches (
    serial     bigint PRIMARY KEY,  -- when it was created, in microseconds since 1970
    id         bigint NOT NULL UNIQUE,
    game       bytea NOT NULL,
    listed     boolean NOT NULL,
    ended_at   bigint,              -- null while it is live
    record     bytea NOT NULL,      -- a ttt.stored.Match
    -- Copied from the record, to find the match by.
    invite     integer,
    x_token    bytea,
    o_token    bytea,
    rematch_of bigint,
    queue      bytea,               -- while it waits to be paired
    owner      integer NOT NULL,
    spectators integer NOT NULL DEFAULT 0
  );
  CREATE INDEX ttt_live ON ttt_matches (serial) WHERE ended_at IS NULL AND listed;
  CREATE INDEX ttt_finished ON ttt_matches (serial) WHERE ended_at IS NOT NULL AND listed;
  CREATE INDEX ttt_owned ON ttt_matches (owner) WHERE ended_at IS NULL;
  CREATE UNIQUE INDEX ttt_invites ON ttt_matches (invite)
    WHERE ended_at IS NULL AND invite IS NOT NULL;
  CREATE INDEX ttt_x_tokens ON ttt_matches (x_token) WHERE x_token IS NOT NULL;
  CREATE INDEX ttt_o_tokens ON ttt_matches (o_token) WHERE o_token IS NOT NULL;
  CREATE INDEX ttt_rematches ON ttt_matches (rematch_of) WHERE rematch_of IS NOT NULL;
  CREATE INDEX ttt_queues ON ttt_matches (queue, serial) WHERE queue IS NOT NULL;

  CREATE TABLE ttt_keys (
    serial      bigint NOT NULL,
    position    integer NOT NULL,
    key         smallint NOT NULL,
    thinking_ms bigint NOT NULL,
    PRIMARY KEY (serial, position)
  );
)";

constexpr const char* kFormat2 = R"(
  -- What the operator has decided.
  CREATE TABLE ttt_rulings (
    kind  integer NOT NULL,  -- 1 ends a match, 2 hides one, 3 bans a range of networks
    first bigint NOT NULL,
    last  bigint NOT NULL,
    until bigint NOT NULL,   -- in microseconds since 1970
    PRIMARY KEY (kind, first, last)
  );
  -- One row, which every change to those raises.
  CREATE TABLE ttt_rulings_version (version bigint NOT NULL);
  INSERT INTO ttt_rulings_version VALUES (1);

  -- Only of an upload: when a match of it was last written.
  ALTER TABLE ttt_games ADD used_at bigint;
  CREATE INDEX ttt_uploads ON ttt_games (used_at) WHERE used_at IS NOT NULL;

  -- For searches. A public match with none has yet to be given them.
  ALTER TABLE ttt_matches ADD terms integer[];
  CREATE INDEX ttt_without_terms ON ttt_matches (serial) WHERE terms IS NULL AND listed;
  CREATE INDEX ttt_terms ON ttt_matches USING gin (terms) WITH (gin_pending_list_limit = 256)
    WHERE ended_at IS NOT NULL AND listed;
  -- The lobby's order.
  CREATE INDEX ttt_ended ON ttt_matches (ended_at, serial) WHERE ended_at IS NOT NULL AND listed;
  CREATE INDEX ttt_ranked ON ttt_matches (
    (CASE WHEN x_token IS NOT NULL AND o_token IS NOT NULL THEN 3 WHEN queue IS NOT NULL THEN 2
     ELSE 1 END), serial) WHERE ended_at IS NULL AND listed;
)";

// Older nodes go on working meanwhile. So this locks only one busy table against them, which rules
// out a deadlock, and it leaves the tables that renewals use until last.
constexpr const char* kPrepareFormat3 = R"(
  CREATE TABLE ttt_state (
    one            boolean PRIMARY KEY DEFAULT true CHECK (one),
    prepared       integer NOT NULL,  -- the newest format whose tables exist
    shared_version bigint NOT NULL,   -- changes whenever a shared item does
    reindex_below  bigint             -- matches below this serial may have terms of an older kind
  );
  INSERT INTO ttt_state (prepared, shared_version) VALUES (0, 0);

  -- Everything but matches. model/item.hpp explains the columns.
  CREATE TABLE ttt_items (
    kind       text COLLATE "C" NOT NULL,  -- the name of a message in ttt.items
    key        bytea NOT NULL,
    value      bytea NOT NULL,
    scope      smallint NOT NULL,
    parent     bigint,
    expires_at bigint,
    ended_at   bigint,
    owner      integer,    -- only if its scope is owned
    version    bigserial,  -- higher for an item that was written later
    PRIMARY KEY (kind, key)
  );
  CREATE INDEX ttt_items_by_parent ON ttt_items (parent, kind) WHERE parent IS NOT NULL;
  CREATE INDEX ttt_shared_items ON ttt_items (scope) WHERE scope = 1;
  CREATE INDEX ttt_owned_items ON ttt_items (owner) WHERE owner IS NOT NULL;
  CREATE INDEX ttt_expiring_items ON ttt_items (expires_at) WHERE expires_at IS NOT NULL;
  CREATE INDEX ttt_ended_items ON ttt_items (ended_at) WHERE ended_at IS NOT NULL;

  CREATE FUNCTION ttt_note_shared() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
    UPDATE ttt_state SET shared_version = txid_current() WHERE shared_version <> txid_current();
    RETURN NULL;
  END $$;
  CREATE TRIGGER ttt_shared_written AFTER INSERT OR UPDATE ON ttt_items
    FOR EACH ROW WHEN (NEW.scope = 1) EXECUTE FUNCTION ttt_note_shared();
  CREATE TRIGGER ttt_shared_removed AFTER DELETE ON ttt_items
    FOR EACH ROW WHEN (OLD.scope = 1) EXECUTE FUNCTION ttt_note_shared();

  -- Rulings become items. While older nodes run, two triggers keep both tables the same.
  CREATE FUNCTION ttt_ruling_to_item() RETURNS trigger LANGUAGE plpgsql AS $$
  DECLARE
    ruling ttt_rulings := CASE TG_OP WHEN 'DELETE' THEN OLD ELSE NEW END;
    its_kind text := (ARRAY ['End', 'Hide', 'Ban'])[ruling.kind];
    its_key bytea := convert_to(lpad(to_hex(ruling.first), 16, '0') ||
                     CASE ruling.kind WHEN 3 THEN lpad(to_hex(ruling.last), 16, '0') ELSE '' END, 'UTF8');
  BEGIN
    DELETE FROM ttt_items WHERE kind = its_kind AND key = its_key;
    INSERT INTO ttt_items (kind, key, value, scope, parent, expires_at)
    SELECT its_kind, its_key, '', 1, CASE WHEN ruling.kind < 3 THEN ruling.first END,
           nullif(ruling.until, 9223372036854775807)
    WHERE TG_OP <> 'DELETE' AND its_kind IS NOT NULL;
    RETURN NULL;
  END $$;
  CREATE TRIGGER ttt_ruling_to_item AFTER INSERT OR UPDATE OR DELETE ON ttt_rulings
    FOR EACH ROW WHEN (pg_trigger_depth() = 0) EXECUTE FUNCTION ttt_ruling_to_item();
  UPDATE ttt_rulings SET until = until;

  CREATE FUNCTION ttt_item_to_ruling() RETURNS trigger LANGUAGE plpgsql AS $$
  DECLARE
    item ttt_items := CASE TG_OP WHEN 'DELETE' THEN OLD ELSE NEW END;
    its_kind integer := array_position(ARRAY ['End', 'Hide', 'Ban'], item.kind);
    its_first bigint;
    its_last bigint;
  BEGIN
    IF its_kind IS NULL THEN RETURN NULL; END IF;
    its_first := ('x' || left(encode(item.key, 'escape'), 16))::bit(64)::bigint;
    its_last := ('x' || right(encode(item.key, 'escape'), 16))::bit(64)::bigint;
    DELETE FROM ttt_rulings WHERE (kind, first, last) = (its_kind, its_first, its_last);
    IF TG_OP <> 'DELETE' THEN
      INSERT INTO ttt_rulings
      VALUES (its_kind, its_first, its_last, coalesce(item.expires_at, 9223372036854775807));
      UPDATE ttt_matches SET listed = false WHERE id = its_first AND its_kind = 2;
    END IF;
    UPDATE ttt_rulings_version SET version = version + 1;
    RETURN NULL;
  END $$;
  CREATE TRIGGER ttt_item_to_ruling AFTER INSERT OR UPDATE OR DELETE ON ttt_items
    FOR EACH ROW WHEN (pg_trigger_depth() = 0) EXECUTE FUNCTION ttt_item_to_ruling();

  -- Who is at a live match. Older nodes keep both facts in `spectators`, which they invert if the
  -- match is abandoned. While they run, a trigger keeps that column and these the same.
  ALTER TABLE ttt_matches ADD watching integer NOT NULL DEFAULT 0,
                          ADD abandoned boolean NOT NULL DEFAULT false;
  UPDATE ttt_matches SET watching = greatest(spectators, ~spectators), abandoned = spectators < 0
  WHERE ended_at IS NULL AND spectators <> 0;
  CREATE FUNCTION ttt_copy_attendance() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
    IF NEW.spectators <> OLD.spectators THEN
      NEW.watching := greatest(NEW.spectators, ~NEW.spectators);
      NEW.abandoned := NEW.spectators < 0;
    ELSE
      NEW.spectators := CASE WHEN NEW.abandoned THEN ~NEW.watching ELSE NEW.watching END;
    END IF;
    RETURN NEW;
  END $$;
  CREATE TRIGGER ttt_copy_attendance BEFORE UPDATE OF spectators, watching, abandoned ON ttt_matches
    FOR EACH ROW EXECUTE FUNCTION ttt_copy_attendance();

  -- A table with no key cannot be updated while a publication includes it.
  ALTER TABLE ttt_rulings_version REPLICA IDENTITY FULL;
  ALTER TABLE ttt_cluster REPLICA IDENTITY FULL;

  -- The newest format that each node knows. A node with no row here knows format 2.
  CREATE TABLE ttt_node_formats (
    node   integer PRIMARY KEY REFERENCES ttt_nodes ON DELETE CASCADE,
    format integer NOT NULL
  );
)";

constexpr const char* kFinishFormat3 = R"(
  LOCK ttt_matches, ttt_items;
  DROP FUNCTION ttt_ruling_to_item, ttt_item_to_ruling, ttt_copy_attendance CASCADE;
  DROP TABLE ttt_rulings, ttt_rulings_version;
  ALTER TABLE ttt_matches DROP spectators;
  -- Terms no longer have accents. The nodes go through the old matches, a few at a time.
  UPDATE ttt_state SET reindex_below = (SELECT serial + 1 FROM ttt_matches
    WHERE serial < 9223372036854775807 ORDER BY serial DESC LIMIT 1);
)";

constexpr std::array kPostgresMigrations{Migration{kFormat1}, Migration{kFormat2},
                                         Migration{kPrepareFormat3, kFinishFormat3}};

}  // namespace

std::span<const Migration> postgres_migrations() {
  return kPostgresMigrations;
}

}  // namespace ttt::server
