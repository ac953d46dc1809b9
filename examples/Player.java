// A player for referee. Write your strategy in `chooseMove`; the rest can stay as it is.
//
//     referee run --player "cmd:java Player.java"       the referee starts it
//     java Player.java HOST PORT [KEY] [--again]        it joins a referee that is running
//
// With --again it joins again after each match. Print whatever you like: it talks over a socket.

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.*;
import java.net.*;
import java.util.*;
import java.util.regex.*;
import jdk.net.ExtendedSocketOptions;

class Player {
    static final String NAME = "java-starter";
    /** Get all your random numbers from this, so the referee's --seed reproduces your games. */
    static final Random RANDOM = new Random();

    /**
     * Returns one of the turn's legal moves, as JSON: "[row,col]" from 0, or "[pile,take]" in Nim.
     * In a teacher's own game it may be any JSON, and turn.get("history") has the moves so far.
     *
     * <p>turn.get("board").at(row).text is like "1.2", where your marks are the digit
     * turn.get("seat").number(). rules.get("line").number() marks in a line win. Nim has
     * turn.get("piles") in place of a board.
     */
    static String chooseMove(Json turn, Json rules) throws Exception {
        Json legal = turn.get("legal");
        return legal.at(RANDOM.nextInt(legal.items.size())).source;
    }

    /** Exits if chooseMove throws, since main could mistake that for a network error. */
    static String chooseMoveOrExit(Json turn, Json rules) {
        try {
            return chooseMove(turn, rules);
        } catch (Exception bug) {
            bug.printStackTrace();
            System.err.println("chooseMove failed: " + bug);
            System.exit(1);
            return null;
        }
    }

    /** Connects with TCP keep-alive on, so that a dead connection fails rather than hangs. */
    static void connect(Socket socket, String host, int port) throws IOException {
        socket.connect(new InetSocketAddress(host, port), 5000);
        socket.setTcpNoDelay(true);
        socket.setKeepAlive(true);
        if (socket.supportedOptions().contains(ExtendedSocketOptions.TCP_KEEPIDLE)) {
            socket.setOption(ExtendedSocketOptions.TCP_KEEPIDLE, 5);
            socket.setOption(ExtendedSocketOptions.TCP_KEEPINTERVAL, 2);
            socket.setOption(ExtendedSocketOptions.TCP_KEEPCOUNT, 5);
        }
    }

    /** Takes the seat, and answers every turn until the referee says bye. */
    static void playMatch(String host, int port, String key) throws IOException {
        try (Socket socket = new Socket()) {
            connect(socket, host, port);
            var in = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
            send(socket, "{\"type\":\"hello\",\"protocol\":1,\"name\":%s,\"key\":%s}",
                    Json.quote(NAME), key.isEmpty() ? "null" : Json.quote(key));
            Json rules = null;
            for (String line; (line = in.readLine()) != null; ) {
                Json message = Json.parse(line);
                String type = message.get("type").text;
                if (type.equals("welcome")) {
                    rules = message.get("rules");
                } else if (type.equals("start") && message.get("seed") != null) {
                    RANDOM.setSeed(Long.parseLong(message.get("seed").text.substring(0, 12), 16));
                } else if (type.equals("turn")) {
                    String move = chooseMoveOrExit(message, rules);
                    send(socket, "{\"type\":\"move\",\"id\":%s,\"move\":%s}",
                            message.get("id").text, move);
                } else if (type.equals("error") || type.equals("notice")) {
                    System.err.println("referee: " + message.get("message").text);
                    // With no key, our own dead connection may hold the seat, so a retry can work.
                    String fatal = key.isEmpty() ? "bad_key" : "bad_key|seat_taken";
                    if (message.get("code").text.matches(fatal)) System.exit(1);
                } else if (type.equals("bye")) {
                    return;
                }
            }
        }
        throw new EOFException("the referee closed the connection");
    }

    static void send(Socket socket, String format, Object... values) throws IOException {
        socket.getOutputStream().write((String.format(format, values) + "\n").getBytes(UTF_8));
    }

    /** The next command-line argument, or else an environment variable, or else the default. */
    static String setting(Queue<String> words, String variable, String usual) {
        return words.isEmpty() ? System.getenv().getOrDefault(variable, usual) : words.remove();
    }

    public static void main(String[] args) throws InterruptedException {
        var words = new ArrayDeque<>(List.of(args));
        boolean again = words.remove("--again");
        String host = setting(words, "REFEREE_HOST", "127.0.0.1");
        String port = setting(words, "REFEREE_PORT", "7401");
        String key = setting(words, "REFEREE_KEY", "");
        if (host.matches("[^:]*:[^:]*") || !port.matches("\\d+")) {
            System.err.println("usage: java Player.java HOST PORT [KEY] [--again]");
            System.exit(1);
        }
        do {
            try {
                playMatch(host, Integer.parseInt(port), key);
            } catch (IOException error) {
                System.err.println("no match at " + host + ":" + port + ": " + error);
                if (!again) System.exit(1);
                Thread.sleep(1000);
            }
        } while (again);
    }

    /** Just enough JSON, since Java has none built in. A null field counts as absent. */
    static class Json {
        static final Pattern TOKEN =
                Pattern.compile("\"((?:[^\"\\\\]++|\\\\.)*+)\"|[\\[\\]{}]|[-+.\\w]+");

        final Map<String, Json> fields = new HashMap<>();
        final List<Json> items = new ArrayList<>();
        String text;
        /** This value as it was written, so that it can be sent back. */
        String source;

        Json get(String field) { return fields.get(field); }
        Json at(int index) { return items.get(index); }
        int number() { return Integer.parseInt(text); }

        static String quote(String text) {
            return '"' + text.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
        }

        static Json parse(String line) {
            Matcher tokens = TOKEN.matcher(line);
            tokens.find();
            return read(line, tokens);
        }

        /** Reads the value that starts at the token just found. */
        static Json read(String line, Matcher tokens) {
            Json value = new Json();
            String token = tokens.group();
            int start = tokens.start();
            if (token.equals("[")) {
                while (tokens.find() && !tokens.group().equals("]")) {
                    value.items.add(read(line, tokens));
                }
            } else if (token.equals("{")) {
                while (tokens.find() && !tokens.group().equals("}")) {
                    String field = tokens.group(1);
                    tokens.find();
                    value.fields.put(field, read(line, tokens));
                }
            } else {
                String quoted = tokens.group(1);
                value.text = quoted == null ? token : quoted.replace("\\\"", "\"");
            }
            value.source = line.substring(start, tokens.end());
            return token.equals("null") ? null : value;
        }
    }
}
