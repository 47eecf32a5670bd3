#include "log.hpp"

#include <cerrno>
#include <cstring>
#include <stdexcept>
#include <utility>

namespace racing {

Log::Log(std::string path) : path_(std::move(path)), file_(path_) {
    if (!file_) throw std::runtime_error(path_ + ": cannot open the log: " + std::strerror(errno));
    file_.precision(4);
    file_ << std::fixed << "time,kind,phase,car,other,depth,x,y,z,speed\n";
    flush();
}

void Log::record(double time, std::span<const Incident> incidents) {
    constexpr const char* kinds[] = {"wall", "boundary", "ground", "car", "tyre"};
    constexpr const char* phases[] = {"begin", "stay", "end"};
    for (const Incident& incident : incidents) {
        file_ << time << ',' << kinds[static_cast<int>(incident.kind)] << ','
              << phases[static_cast<int>(incident.phase)] << ',' << incident.car << ',' << incident.other << ','
              << incident.depth << ',' << incident.position.x << ',' << incident.position.y << ','
              << incident.position.z << ',' << incident.speed << '\n';
    }
    flush();
}

void Log::flush() {
    if (!file_.flush()) throw std::runtime_error(path_ + ": cannot write the log: " + std::strerror(errno));
}

} // namespace racing
