// The adapter's files. Contest systems move it away from its sources, so it carries the built programs within itself.

// The `build` script packs each file as a line `SIZE PATH`, followed by its bytes.
asm(".data\n.globl packed_files\npacked_files:\n.incbin \"packed\"\n.byte 0\n.text");
extern const char PACKED_FILES[] asm("packed_files");

#include <fcntl.h>
#include <ftw.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <string>
#include <vector>

using std::string;
using Words = std::vector<string>;

const int REWRITE = O_WRONLY | O_CREAT | O_TRUNC;

// The folder that the programs are unpacked into, with a final slash.
string here;
// What the last program wrote to stderr.
string message;
pid_t owner_of_folder;

[[noreturn]] void fail(const string& cause) {
    std::fprintf(stderr, "%s\n%s\n", cause.c_str(), message.c_str());
    // A child leaves the folder alone, and uses a code that no protocol takes for a verdict.
    if (owner_of_folder && owner_of_folder != getpid()) _exit(127);
    std::exit(1);
}

string absolute(const string& path) {
    char* real = realpath(path.c_str(), nullptr);
    if (!real) fail("cannot find " + path);
    return real;
}

int open_file(const string& path, int flags) {
    int file = open(path.c_str(), flags, 0755);
    if (file < 0) fail("cannot open " + path);
    return file;
}

void redirect(int stream, const string& path, int flags) {
    int file = open_file(path, flags);
    dup2(file, stream);
    close(file);
}

string contents_of(int file) {
    string bytes;
    char chunk[65536];
    for (ssize_t length; (length = read(file, chunk, sizeof chunk)) != 0; bytes.append(chunk, length))
        if (length < 0) fail("cannot read a file");
    return bytes;
}

string contents_of(const string& path) {
    int file = open_file(path, O_RDONLY);
    string bytes = contents_of(file);
    close(file);
    return bytes;
}

// Empty if there is no such file.
string start_of(const string& path) {
    string text(65536, '\0');
    std::ifstream file(path, std::ios::binary);
    file.read(&text[0], text.size());
    text.resize(file.gcount());
    return text;
}

void save(const string& path, const string& bytes) {
    FILE* file = fdopen(open_file(path, REWRITE), "w");
    if (std::fwrite(bytes.data(), 1, bytes.size(), file) != bytes.size() || std::fclose(file) != 0)
        fail("cannot write " + path);
}

// CMS lets a checker write in its working folder, and a manager only in a /dev/shm of its own.
Words temporary_folders() {
    const char* named = getenv("TMPDIR");
    return {named ? named : ".", ".", "/dev/shm"};
}

// Makes `folder` the one that holds the programs, and removes it when this process exits.
void adopt(const string& folder) {
    here = folder;
    owner_of_folder = getpid();
    std::atexit([] {
        auto remove_entry = [](const char* path, const struct stat*, int, FTW*) { return std::remove(path); };
        nftw(here.c_str(), remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    });
}

// Unpacks the programs into a new folder, in the first of `parents` that can be written.
void unpack(const Words& parents) {
    for (const string& parent : parents) {
        string folder = parent + "/XXXXXX";
        if (here.empty() && mkdtemp(&folder[0])) adopt(absolute(folder) + "/");
    }
    if (here.empty()) fail("cannot write in " + parents.back());
    for (const char* next = PACKED_FILES; *next;) {
        char* space;
        size_t size = std::strtoull(next, &space, 10);
        const char* bytes = std::strchr(space, '\n') + 1;
        string path = here + string(space + 1, bytes - space - 2);
        for (size_t slash = here.size(); (slash = path.find('/', slash)) != string::npos; slash++)
            mkdir(path.substr(0, slash).c_str(), 0755);
        save(path, string(bytes, size));
        next = bytes + size;
    }
}
