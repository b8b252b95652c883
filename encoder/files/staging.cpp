// Every file is first written beside its destination under a hidden name. Then they are renamed into place, which is
// quick, and is undone if one rename fails.
#include "encoder/files/staging.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <fstream>
#include <mutex>
#include <random>
#include <set>

#include "decoder/gltf/resources.hpp"

namespace cubewarp {
namespace {

namespace fs = std::filesystem;

// The hidden files of all threads. The lock is held while one is created, and while a set is put in place.
struct Temporaries {
    std::mutex mutex;
    std::set<fs::path> paths;
};

Temporaries& temporaries() {
    // It is never destroyed, since an interrupt can come while the program exits.
    static auto* const all = new Temporaries;
    return *all;
}

Error write_failure(const fs::path& path, const std::string& why) {
    return {"", "cannot be written: " + why, path.string()};
}

// Where a link leads, even if nothing is there yet. Renaming a file onto the link itself would replace it.
fs::path end_of_links(const fs::path& path) {
    constexpr int most_links = 40;  // As Linux has it.
    fs::path end = resolved(path);
    std::error_code error;
    for (int links = 0; fs::is_symlink(end, error) && !fs::exists(end, error); ++links) {
        if (links == most_links) throw write_failure(path, "its links go round in a circle");
        end = resolved(end.parent_path() / fs::read_symlink(end, error));
    }
    return end;
}

class Staging {
  public:
    Staging() = default;
    Staging(const Staging&) = delete;
    Staging& operator=(const Staging&) = delete;

    ~Staging() {
        const std::scoped_lock lock(temporaries().mutex);
        std::error_code ignored;
        for (const fs::path& path : hidden_) {
            fs::remove(path, ignored);
            temporaries().paths.erase(path);
        }
    }

    void write(const Output::File& file) {
        const fs::path destination = end_of_links(file.path);
        std::error_code error;
        const fs::file_status old = fs::status(destination, error);
        if (fs::exists(old) && !fs::is_regular_file(old)) throw write_failure(file.path, "it is not an ordinary file");
        fs::create_directories(destination.parent_path(), error);

        // A model can be thousands of short pieces.
        std::vector<char> buffer(1 << 17);
        std::ofstream stream;
        stream.rdbuf()->pubsetbuf(buffer.data(), std::ssize(buffer));
        {
            const std::scoped_lock lock(temporaries().mutex);
            staged_.push_back({&file, hidden_name_beside(destination), destination});
            stream.open(staged_.back().temporary, std::ios::binary);
        }
        for (const Bytes& piece : file.contents.pieces)
            stream.write(reinterpret_cast<const char*>(piece.data()), std::ssize(piece));
        if (stream) stream.close();
        if (!stream) throw write_failure(file.path, std::generic_category().message(errno));
        if (fs::exists(old)) fs::permissions(staged_.back().temporary, old.permissions(), error);
    }

    void commit(const std::vector<fs::path>& stale) {
        const std::scoped_lock lock(temporaries().mutex);
        // These stay if a name is taken: another process may have seen them and rely on them, and so will the next try.
        for (const Staged& staged : staged_) {
            if (staged.file->is_new) create(staged);
        }
        std::erase_if(staged_, [](const Staged& staged) { return staged.file->is_new; });
        std::error_code ignored;
        try {
            replace_all();
        } catch (const Error&) {
            std::ranges::reverse(moves_);
            for (const auto& [from, to] : moves_) fs::rename(to, from, ignored);
            throw;
        }
        for (const fs::path& path : stale) fs::remove(path, ignored);
    }

  private:
    struct Staged {
        const Output::File* file;
        fs::path temporary, destination;
    };

    // The caller holds the lock.
    fs::path hidden_name_beside(const fs::path& path) {
        hidden_.push_back(path.parent_path() / (".cubewarp-" + std::to_string(std::random_device()())));
        temporaries().paths.insert(hidden_.back());
        return hidden_.back();
    }

    void move(const fs::path& from, const fs::path& to, const fs::path& named) {
        std::error_code error;
        fs::rename(from, to, error);
        if (error) throw write_failure(named, error.message());
        moves_.emplace_back(from, to);
    }

    // Of several processes, only one can create the empty file that holds the name.
    void create(const Staged& staged) {
        if (std::FILE* empty = std::fopen(staged.destination.string().c_str(), "wx")) {
            std::fclose(empty);
            move(staged.temporary, staged.destination, staged.destination);
            return;
        }
        if (errno != EEXIST) throw write_failure(staged.destination, std::generic_category().message(errno));
        if (std::ranges::equal(read_file(staged.destination), staged.file->contents.flatten())) return;
        throw NameTaken("", "cannot be written: another program has just created it", staged.destination.string());
    }

    // One rename replaces one file safely. Of several, the old ones step aside first, starting with the model, which
    // is last in the list. So even a process that is killed never leaves the old model beside a new buffer.
    void replace_all() {
        std::error_code error;
        for (auto staged = staged_.rbegin(); staged_.size() > 1 && staged != staged_.rend(); ++staged) {
            if (fs::exists(staged->destination, error))
                move(staged->destination, hidden_name_beside(staged->destination), staged->destination);
        }
        for (const Staged& staged : staged_) move(staged.temporary, staged.destination, staged.destination);
    }

    std::vector<Staged> staged_;
    std::vector<fs::path> hidden_;
    std::vector<std::pair<fs::path, fs::path>> moves_;  // From and to, in order.
};

}  // namespace

void write_files(const Output& output) {
    Staging staging;
    for (const Output::File& file : output.files) staging.write(file);
    staging.commit(output.stale);
}

void abandon_writes() {
    temporaries().mutex.lock();
    std::error_code ignored;
    for (const fs::path& path : temporaries().paths) fs::remove(path, ignored);
}

}  // namespace cubewarp
