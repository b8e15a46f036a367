// Runs a problem's interactor and checkers, each by its own protocol, and answers by the contest system's.
#include <fcntl.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <optional>
#include <sstream>
#include <string>
#include <vector>

using std::string;

enum class Protocol { Icpc, Testlib, Cms };

struct Program {
    string folder;
    Protocol protocol;
};

#include "adapter-settings.h"

const double SCORE_PRECISION = 1e-6;

// All paths are absolute, since a program may change its folder.
string here, input, answer, output, feedback;
std::vector<string> arguments;
// The points that are a full score. Without it, an accepted output earns everything.
std::optional<double> unit;
// What a full score is worth, where the system wants points and not a share.
std::optional<double> worth;
std::optional<double> share;
string message;

string start_of(const string& path) {
    string text(65536, '\0');
    std::ifstream file(path, std::ios::binary);
    file.read(&text[0], text.size());
    text.resize(file.gcount());
    return text;
}

[[noreturn]] void fail(const string& cause) {
    std::fprintf(stderr, "%s\n%s\n", cause.c_str(), message.c_str());
    std::exit(1);
}

string absolute(const char* path) {
    char* real = realpath(path, nullptr);
    if (!real) fail(string("cannot find ") + path);
    return real;
}

double number_in(const string& text) {
    double value;
    if (!(std::istringstream(text) >> value) || !std::isfinite(value)) fail("a score is no number");
    return value;
}

int open_to_write(const string& path) {
    int file = open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0644);
    if (file < 0) fail("cannot write " + path);
    return file;
}

int open_to_read(const string& path) {
    int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
    if (file < 0) fail("cannot read " + path);
    return file;
}

string saved_stdin(const string& name) {
    std::ofstream file(here + name, std::ios::binary);
    char chunk[65536];
    for (ssize_t length; (length = read(0, chunk, sizeof chunk)) > 0;) file.write(chunk, length);
    if (!file.flush()) fail("cannot write " + here + name);
    return here + name;
}

// Gives its exit code. `in` and `out` stay open here, so a solution cannot end before the verdict is known.
int run(const Program& program, std::vector<string> words, int in, int out) {
    words.insert(words.begin(), here + program.folder + "/start");
    std::vector<char*> argv;
    for (string& word : words) argv.push_back(&word[0]);
    argv.push_back(nullptr);
    int errors = open_to_write(here + "stderr");
    pid_t child = fork();
    if (child == 0) {
        dup2(in, 0), dup2(out, 1), dup2(errors, 2);
        execv(argv[0], argv.data());
        _exit(127);
    }
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) < 0) fail("cannot run the " + program.folder);
    message = start_of(here + "stderr");
    if (!WIFEXITED(status)) fail("the " + program.folder + " crashed");
    return WEXITSTATUS(status);
}

void give_points(double points) {
    if (unit) share = points / *unit;
}

void give_share(double given) {
    if (unit) share = given;
}

void take_score_file(const string& name, void (*give)(double)) {
    if (access((feedback + name).c_str(), F_OK) != 0) return;
    give(number_in(start_of(feedback + name)));
    unlink((feedback + name).c_str());
}

// Runtimes exit with 1 or 2 on an uncaught error, which testlib's codes would read as a wrong answer.
bool has_crashed() {
    for (string sign : {"Traceback (most recent call last):", "Exception in thread \"", "goroutine 1 [", "Node.js v"})
        if (("\n" + message).find("\n" + sign) != string::npos) return true;
    return false;
}

bool accepts(const Program& program, bool is_interactor, int in, int out) {
    std::vector<string> words = {input, answer, output};
    if (program.protocol == Protocol::Icpc) words = {input, answer, feedback};
    if (program.protocol == Protocol::Testlib) words = {input, output, answer};
    if (program.protocol == Protocol::Icpc) words.insert(words.end(), arguments.begin(), arguments.end());
    // Tools add flags of their own, which testlib would take for files.
    for (size_t at = 0; program.protocol == Protocol::Testlib && !is_interactor && at + 1 < arguments.size(); at++)
        if (arguments[at] == "--testset" || arguments[at] == "--group")
            words.insert(words.end(), {arguments[at], arguments[at + 1]});
    int code = run(program, words, in, out);
    if (program.protocol == Protocol::Icpc && (code == 42 || code == 43)) {
        take_score_file("score.txt", give_points);
        take_score_file("score_multiplier.txt", give_share);
        return code == 42;
    }
    if (program.protocol == Protocol::Cms && code == 0) {
        double given = number_in(start_of(here + "stdout"));
        give_share(given);
        return given != 0;
    }
    if (program.protocol == Protocol::Testlib) {
        size_t label = ("\n" + message).find("\npoints ");
        bool met_the_end = is_interactor && message.find("\nEOFError") != string::npos;
        if (code == 0) return true;
        if (code == 4 || code == 8 || ((code == 1 || code == 2) && (met_the_end || !has_crashed()))) return false;
        if (code == 7) {
            double points = number_in(label == string::npos ? message : message.substr(label + 7));
            give_points(points);
            return points != 0;
        }
    }
    fail("the " + program.folder + " exited with code " + std::to_string(code));
}

int tell_icpc(bool is_accepted, double earned) {
    if (!message.empty()) std::ofstream(feedback + "judgemessage.txt", std::ios::app) << message;
    bool has_next_pass = access((feedback + "nextpass.in").c_str(), F_OK) == 0;
    // Where cases without a score are skipped, only those that lose points get one. A group in which no case
    // has a score then earns nothing if a run failed, even if this program never saw that run.
    bool needs_score = SKIPS_UNSCORED_CASES ? earned < 1 : is_accepted;
    if (needs_score && !(is_accepted && has_next_pass) && (worth || (IS_SCORED && unit))) {
        std::ofstream file(feedback + (worth ? "score.txt" : "score_multiplier.txt"));
        file.precision(15);
        file << earned * worth.value_or(1) << "\n";
    }
    return is_accepted ? 42 : 43;
}

// Contestants see the first line of stderr, so the program's own words, which may hold the answer, go to admins.
int tell_cms(double earned) {
    string words = (message + start_of(feedback + "judgemessage.txt")).substr(0, 500);
    for (char& letter : words)
        if (letter < ' ' || letter > '~' || letter == '%') letter = ' ';
    std::printf("%.15g\n", earned);
    std::fprintf(stderr, "translate:%s\n", earned >= 1 ? "success" : earned > 0 ? "partial" : "wrong");
    if (!words.empty()) std::fprintf(stderr, "ADMIN_MESSAGE: %s\n", words.c_str());
    return 0;
}

int main(int count, char** words) {
    bool is_manager = HOST == Protocol::Cms && IS_INTERACTIVE;
    if (count < (is_manager ? 3 : 4)) fail("too few arguments");
    signal(SIGPIPE, SIG_IGN);
    here = absolute(words[0]);
    here.erase(here.rfind('/') + 1);
    feedback = HOST == Protocol::Icpc ? absolute(words[3]) + "/" : here;
    input = is_manager ? saved_stdin("input") : absolute(words[1]);
    answer = is_manager ? "/dev/null" : absolute(words[2]);
    output = IS_INTERACTIVE ? here + "result" : HOST == Protocol::Icpc ? saved_stdin("output") : absolute(words[3]);
    if (IS_INTERACTIVE) close(open_to_write(output));
    for (const string& word : HOST == Protocol::Icpc ? std::vector<string>(words + 4, words + count) : FIXED_ARGUMENTS) {
        if (word.rfind("adapter-unit=", 0) == 0) unit = number_in(word.substr(13));
        else if (word.rfind("adapter-worth=", 0) == 0) worth = number_in(word.substr(14));
        else arguments.push_back(word);
    }

    bool is_accepted = true;
    for (size_t position = 0; is_accepted && position < PROGRAMS.size(); position++) {
        bool is_interactor = IS_INTERACTIVE && position == 0;
        // The solution opens the pipe that it reads first, and waits there.
        int out = !is_interactor ? open_to_write(here + "stdout") : is_manager ? open_to_write(words[2]) : 1;
        int in = !is_interactor ? open_to_read(output) : is_manager ? open_to_read(words[1]) : 0;
        is_accepted = accepts(PROGRAMS[position], is_interactor, in, out);
    }
    double earned = is_accepted ? share.value_or(1) : 0;
    if (earned < 0 || (IS_SCORED && earned > 1 + SCORE_PRECISION)) fail("the score is outside its range");
    if (!IS_SCORED && earned < 1 - SCORE_PRECISION) is_accepted = false, earned = 0;
    earned = std::fmin(earned, 1);
    return HOST == Protocol::Icpc ? tell_icpc(is_accepted, earned) : tell_cms(earned);
}
