package io.coppice.bench;

import java.sql.SQLException;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/// The queries behind a page of a forum, as a framework without prepared statements sends them.
final class PageQueries implements ClientWorkload {
    private static final int FORUMS = 1000;
    private static final int TOPICS = 50;
    private static final int REPLIES = 6;
    private static final int AUTHORS = 20;
    private static final int PAGE_TOPICS = 10;

    @Override
    public int clients() {
        return 1;
    }

    @Override
    public void load(BenchDatabase database) throws SQLException {
        database.create(
                "author",
                "forum int, id int, karma int, name text, PRIMARY KEY (forum, id)",
                "forum");
        database.create(
                "topic",
                "forum int, id int, author int, title text, PRIMARY KEY (forum, id)",
                "forum");
        database.create(
                "reply",
                "forum int, topic int, id int, author int, body text, PRIMARY KEY (forum, topic, id)",
                "forum");
        database.execute(
                """
                INSERT INTO author SELECT f, n, f + n, md5(n::text) FROM generate_series(1, %1$d) f, generate_series(0, %4$d - 1) n;
                INSERT INTO topic SELECT f, n, n %% %4$d, md5(n::text) FROM generate_series(1, %1$d) f, generate_series(1, %2$d) n;
                INSERT INTO reply SELECT forum, id, n, (id + n) %% %4$d, md5(n::text) FROM topic, generate_series(1, %3$d) n"""
                        .formatted(FORUMS, TOPICS, REPLIES, AUTHORS));
    }

    @Override
    public void transact(BenchSession session, SplittableRandom random) throws SQLException {
        int forum = random.nextInt(FORUMS) + 1;
        int topic = random.nextInt(PAGE_TOPICS, TOPICS + 1);
        String list =
                """
                SELECT t.id, (SELECT count(*) FROM reply r WHERE r.forum = t.forum AND r.topic = t.id)
                FROM topic t WHERE t.forum = %d AND t.id <= %d ORDER BY t.id DESC LIMIT %d"""
                        .formatted(forum, topic, PAGE_TOPICS);
        long replies = session.unprepared(list).stream().mapToLong(row -> row[1]).sum();
        BenchSession.require(replies == PAGE_TOPICS * REPLIES, list);

        String opener =
                """
                SELECT a.karma FROM topic t JOIN author a ON a.forum = t.forum AND a.id = t.author
                WHERE t.forum = %d AND t.id = %d"""
                        .formatted(forum, topic);
        BenchSession.require(
                session.unprepared(opener).getFirst()[0] == forum + topic % AUTHORS, opener);

        String thread =
                """
                SELECT r.id, a.karma FROM reply r JOIN author a ON a.forum = r.forum AND a.id = r.author
                WHERE r.forum = %d AND r.topic = %d ORDER BY r.id"""
                        .formatted(forum, topic);
        BenchSession.require(session.unprepared(thread).size() == REPLIES, thread);

        int[] ids = random.ints(random.nextInt(1, AUTHORS), 0, AUTHORS).distinct().toArray();
        String listed =
                IntStream.of(ids).mapToObj(Integer::toString).collect(Collectors.joining(", "));
        String authors =
                "SELECT id, karma FROM author WHERE forum = %d AND id IN (%s)"
                        .formatted(forum, listed);
        BenchSession.require(session.unprepared(authors).size() == ids.length, authors);
    }

    @Override
    public void checkBooks(BenchDatabase database, long committed) throws SQLException {
        database.expect("SELECT count(*) FROM reply", FORUMS * TOPICS * REPLIES);
    }
}
