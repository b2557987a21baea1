#include "store/lockstep.h"

#include "store/campaigns.h"
#include "store/sql.h"

#define ROUND_COLUMNS "slice_s, a_time_s, a_asleep, a_io, a_cpus, b_time_s, b_asleep, b_io, b_cpus"
enum { SIDE_COLUMNS = 4, AFTER_ROUND = 1 + 2 * SIDE_COLUMNS };

bool store_add_lockstep_round(Store *store, StoreId a, StoreId b, const LockstepRound *round, GError **error)
{
    const LockstepSide *first = &round->sides[0], *second = &round->sides[1];
    return sql_run(
        store,
        "INSERT INTO lockstep_rounds (a, b, " ROUND_COLUMNS ") VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        SQL_VALUES(sql_integer(a), sql_integer(b), sql_real(round->slice_s), sql_real(first->time_s),
                   sql_real(first->asleep_share), sql_real(first->io_share), sql_real(first->cpus),
                   sql_real(second->time_s), sql_real(second->asleep_share), sql_real(second->io_share),
                   sql_real(second->cpus)),
        error);
}

static LockstepRound round_of(SqlRow *row, bool swapped)
{
    LockstepRound round = {.slice_s = sql_column_real(row, 0)};
    for (int side = 0; side < 2; side++) {
        const int at = 1 + side * SIDE_COLUMNS;
        round.sides[side != swapped] =
            (LockstepSide){sql_column_real(row, at), sql_column_real(row, at + 1),
                           sql_column_real(row, at + 2), sql_column_real(row, at + 3)};
    }
    return round;
}

GArray *store_lockstep_rounds(Store *store, StoreId a, StoreId b, GError **error)
{
    g_autoptr(GArray) rounds = g_array_new(FALSE, FALSE, sizeof(LockstepRound));
    SqlQuery query = sql_query(store,
                               "SELECT " ROUND_COLUMNS ", a = ?2 FROM lockstep_rounds"
                               " WHERE (a = ?1 AND b = ?2) OR (a = ?2 AND b = ?1) ORDER BY rowid",
                               SQL_VALUES(sql_integer(a), sql_integer(b)), error);
    for (SqlRow *row; (row = sql_next(&query));) {
        const LockstepRound round = round_of(row, sqlite3_column_int(row, AFTER_ROUND));
        g_array_append_val(rounds, round);
    }
    return query.ok ? g_steal_pointer(&rounds) : NULL;
}

bool store_each_lockstep_round(Store *store, StoreId campaign, LockstepVisitor visit, void *data,
                               GError **error)
{
    SqlQuery query =
        sql_query(store,
                  "SELECT " ROUND_COLUMNS ", one.system, one.name, other.name FROM benchmarks AS other"
                  " JOIN lockstep_rounds ON b = other.id JOIN benchmarks AS one ON a = one.id"
                  " WHERE other.campaign = ? ORDER BY lockstep_rounds.rowid",
                  SQL_VALUES(sql_integer(campaign)), error);
    for (SqlRow *row; (row = sql_next(&query));) {
        const LockstepRound round = round_of(row, false);
        const char *const names[] = {(const char *)sqlite3_column_text(row, AFTER_ROUND + 1),
                                     (const char *)sqlite3_column_text(row, AFTER_ROUND + 2)};
        visit((const char *)sqlite3_column_text(row, AFTER_ROUND), names, &round, data);
    }
    return query.ok;
}

bool store_begin_lockstep(Store *store, StoreId campaign, const char *definition, GError **error)
{
    return store_set_definition(store, campaign, definition, error) &&
           sql_run(store, "UPDATE campaigns SET until_decided = 1 WHERE id = ?",
                   SQL_VALUES(sql_integer(campaign)), error);
}
