// A player for referee. Write your strategy in `choose_move`; the rest can stay as it is.
//
//     referee run --player player.cpp       the referee builds it and starts it
//     c++ -O2 -o player player.cpp
//     ./player HOST PORT [KEY] [--again]    it joins a referee that is running
//
// With --again it joins again after each match. Print whatever you like: it talks over a socket.
// It needs Linux or macOS, or WSL on Windows.

#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <iostream>
#include <memory>
#include <random>
#include <stdexcept>
#include <string>
#include <vector>

/** Just enough JSON, since C++ has none built in. A field that is absent or null has no text. */
struct Json {
    std::string text;
    std::string source;             // The value as it was written, so that it can be sent back.
    std::vector<std::string> keys;  // In an object, one for each of the items.
    std::vector<Json> items;

    const Json& operator[](const std::string& key) const {
        static const Json absent;
        size_t at = std::find(keys.begin(), keys.end(), key) - keys.begin();
        return at < keys.size() ? items[at] : absent;
    }
    const Json& operator[](size_t index) const { return items.at(index); }
    int number() const { return std::stoi(text); }
};

const std::string NAME = "c++-starter";
/** Get all your random numbers from this, so that the referee's --seed reproduces your games. */
std::mt19937_64 dice;

/**
 * Returns one of the turn's legal moves, as JSON: "[row,col]" from 0, or "[pile,take]" in Nim.
 * In a teacher's own game it may be any JSON, and turn["history"] has the moves so far.
 *
 * turn["board"][row].text is like "1.2", where your marks are the digit turn["seat"].number().
 * rules["line"].number() marks in a line win. Nim has turn["piles"] in place of a board.
 */
std::string choose_move(const Json& turn, [[maybe_unused]] const Json& rules) {
    const Json& move = turn["legal"][dice() % turn["legal"].items.size()];
    return move.source;
}

/** Reads the value that starts at `at`, and leaves `at` just after it. */
Json read_json(const char*& at) {
    Json value;
    at += std::strspn(at, " ,:");
    const char* start = at;
    if (*at == '[' || *at == '{') {
        bool is_object = *at++ == '{';
        while (*at && *at != ']' && *at != '}') {
            if (is_object) value.keys.push_back(read_json(at).text);
            value.items.push_back(read_json(at));
        }
        if (*at) at++;
    } else if (*at == '"') {
        for (at++; *at && *at != '"'; at++) value.text += *at == '\\' && at[1] ? *++at : *at;
        if (*at) at++;
    } else {
        while (*at && !std::strchr(",]}", *at)) value.text += *at++;
        if (value.text == "null") value.text.clear();
    }
    value.source.assign(start, at);
    return value;
}

/** A network error, as opposed to a bug. */
struct NoMatch : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/** Connects with TCP keep-alive on, so that a dead connection fails rather than hangs. */
int connect_to(const std::string& host, const std::string& port) {
    addrinfo wanted{}, *found;
    wanted.ai_socktype = SOCK_STREAM;
    if (int error = getaddrinfo(host.c_str(), port.c_str(), &wanted, &found)) {
        throw NoMatch(gai_strerror(error));
    }
    std::unique_ptr<addrinfo, void (*)(addrinfo*)> addresses(found, freeaddrinfo);
    for (addrinfo* one = found; one; one = one->ai_next) {
        int connection = socket(one->ai_family, SOCK_STREAM, 0);
        auto set = [&](int level, int option, int value) {
            setsockopt(connection, level, option, &value, sizeof value);
        };
        set(IPPROTO_TCP, TCP_NODELAY, 1);
        set(SOL_SOCKET, SO_KEEPALIVE, 1);
#ifdef __linux__
        set(IPPROTO_TCP, TCP_KEEPIDLE, 5);
        set(IPPROTO_TCP, TCP_KEEPINTVL, 2);
        set(IPPROTO_TCP, TCP_USER_TIMEOUT, 15000);
#endif
        if (connect(connection, one->ai_addr, one->ai_addrlen) == 0) return connection;
        close(connection);
    }
    throw NoMatch(std::strerror(errno));
}

/** Takes the seat, and answers every turn until the referee says bye. */
void play_match(const std::string& host, const std::string& port, const std::string& key) {
    int connection = connect_to(host, port);
    std::unique_ptr<FILE, int (*)(FILE*)> input(fdopen(connection, "r"), std::fclose);
    auto send = [&](const std::string& message) {
        std::string line = message + "\n";
        if (write(connection, line.data(), line.size()) < 0) throw NoMatch(std::strerror(errno));
    };
    send(R"({"type":"hello","protocol":1,"name":")" + NAME + R"(","key":)" +
         (key.empty() ? "null" : '"' + key + '"') + "}");
    Json rules;
    while (true) {
        std::string line;
        for (int byte; (byte = std::getc(input.get())) != '\n'; line += char(byte)) {
            if (byte == EOF) throw NoMatch("the connection ended before bye");
        }
        const char* start = line.c_str();
        const Json message = read_json(start);
        const std::string &type = message["type"].text, &code = message["code"].text;
        if (type == "welcome") {
            rules = message["rules"];
        } else if (type == "start" && !message["seed"].text.empty()) {
            dice.seed(std::stoull(message["seed"].text.substr(0, 16), nullptr, 16));
        } else if (type == "turn") {
            std::string move = choose_move(message, rules);
            send(R"({"type":"move","id":)" + message["id"].text + R"(,"move":)" + move + "}");
        } else if (type == "error" || type == "notice") {
            std::cerr << "referee: " << message["message"].text << "\n";
            // With no key, our own dead connection may hold the seat, so a retry can work.
            if (code == "bad_key" || (code == "seat_taken" && !key.empty())) std::exit(1);
        } else if (type == "bye") {
            return;
        }
    }
}

int main(int count, char** given) {
    std::vector<std::string> words(given + 1, given + count);
    auto flags = std::remove(words.begin(), words.end(), "--again");
    bool again = flags != words.end();
    words.erase(flags, words.end());
    // Returns a command-line argument, or else an environment variable, or else the default.
    auto setting = [&](size_t at, const char* variable, const char* usual) -> std::string {
        return at < words.size() ? words[at] : std::getenv(variable) ? std::getenv(variable) : usual;
    };
    std::string host = setting(0, "REFEREE_HOST", "127.0.0.1");
    std::string port = setting(1, "REFEREE_PORT", "7401"), key = setting(2, "REFEREE_KEY", "");
    if (std::count(host.begin(), host.end(), ':') == 1 || std::atoi(port.c_str()) <= 0) {
        std::cerr << "usage: ./player HOST PORT [KEY] [--again]\n";
        return 1;
    }
    std::signal(SIGPIPE, SIG_IGN);
    std::setvbuf(stdout, nullptr, _IOLBF, 0);  // Flush each line, so a crash loses no output.
    do {
        try {
            play_match(host, port, key);
        } catch (const NoMatch& error) {
            std::cerr << "no match at " << host << ":" << port << ": " << error.what() << "\n";
            if (!again) return 1;
            sleep(1);
        }
    } while (again);
}
