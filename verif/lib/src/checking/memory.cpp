#include "playtest/memory.hpp"

#include <elf.h>

#include <algorithm>
#include <charconv>
#include <cstdio>
#include <cstring>
#include <memory>

namespace playtest {

namespace {

constexpr std::uint64_t max_segment_size = 1ULL << 30;

std::string read_file(const std::string& path, SourceLocation location) {
  const std::unique_ptr<FILE, int (*)(FILE*)> file{std::fopen(path.c_str(), "rb"), std::fclose};
  std::string content;
  std::array<char, 1 << 16> buffer;
  while (const std::size_t count = file ? std::fread(buffer.data(), 1, buffer.size(), file.get()) : 0)
    content.append(buffer.data(), count);
  if (!file || std::ferror(file.get()) != 0)
    refuse({"cannot read the memory image {}: {}", location}, path, std::strerror(errno));
  return content;
}

template <class FileHeader, class SegmentHeader>
std::uint64_t load_segments(Memory& memory, const std::string& content, const std::string& path,
                            SourceLocation location) {
  const auto get_bytes = [&](std::uint64_t offset, std::uint64_t size) {
    if (offset > content.size() || size > content.size() - offset)
      refuse({"the ELF file {} is truncated", location}, path);
    return reinterpret_cast<const std::uint8_t*>(content.data()) + offset;
  };
  FileHeader header;
  std::memcpy(&header, get_bytes(0, sizeof header), sizeof header);
  bool has_segment = false;
  for (std::uint64_t index = 0; index < header.e_phnum; ++index) {
    SegmentHeader segment;
    std::memcpy(&segment, get_bytes(header.e_phoff + (index * header.e_phentsize), sizeof segment),
                sizeof segment);
    if (segment.p_type != PT_LOAD) continue;
    if (segment.p_filesz > segment.p_memsz || segment.p_memsz > max_segment_size) {
      refuse({"segment {} of the ELF file {} must have p_filesz <= p_memsz <= 1 GiB", location}, index, path);
    }
    has_segment = true;
    memory.write_bytes(segment.p_paddr, {get_bytes(segment.p_offset, segment.p_filesz), segment.p_filesz});
    memory.write_bytes(segment.p_paddr + segment.p_filesz,
                       std::vector<std::uint8_t>(segment.p_memsz - segment.p_filesz));
  }
  if (!has_segment) refuse({"the ELF file {} has no PT_LOAD segment", location}, path);
  return header.e_entry;
}

}  // namespace

void Memory::write_word(std::uint64_t address, std::uint64_t word, unsigned strobes) {
  Page* page = nullptr;
  for (; strobes != 0; strobes >>= 1, word >>= 8, ++address) {
    if (address % page_size == 0) page = nullptr;
    if ((strobes & 1) == 0) continue;
    if (page == nullptr) page = &pages_[address / page_size];
    page->bytes[address % page_size] = static_cast<std::uint8_t>(word);
    page->written[address % page_size] = 1;
  }
}

void Memory::write_bytes(std::uint64_t address, std::span<const std::uint8_t> bytes) {
  while (!bytes.empty()) {
    const std::size_t offset = address % page_size;
    const std::size_t count = std::min(bytes.size(), page_size - offset);
    Page& page = pages_[address / page_size];
    std::memcpy(&page.bytes[offset], bytes.data(), count);
    std::memset(&page.written[offset], 1, count);
    address += count;
    bytes = bytes.subspan(count);
  }
}

void Memory::read_bytes(std::uint64_t address, std::span<std::uint8_t> bytes, SourceLocation location) const {
  while (!bytes.empty()) {
    const std::size_t offset = address % page_size;
    const std::size_t count = std::min(bytes.size(), page_size - offset);
    const auto entry = pages_.find(address / page_size);
    const Page* page = entry != pages_.end() ? &entry->second : nullptr;
    if (page != nullptr && std::memchr(&page->written[offset], 0, count) == nullptr) {
      std::memcpy(bytes.data(), &page->bytes[offset], count);
    } else {
      for (std::size_t i = 0; i < count; ++i) {
        const bool has_byte = page != nullptr && page->written[offset + i] != 0;
        bytes[i] = has_byte ? page->bytes[offset + i] : read_unwritten_byte(address + i, location);
      }
    }
    address += count;
    bytes = bytes.subspan(count);
  }
}

std::uint8_t Memory::read_unwritten_byte(std::uint64_t address, SourceLocation location) const {
  if (unwritten_ == Unwritten::fails)
    fail({"the byte at {:#x} is read but was never written", location}, address);
  return unwritten_ == Unwritten::zero ? 0 : static_cast<std::uint8_t>(random.derive_stream(address).bits());
}

bool Memory::is_written(std::uint64_t address) const {
  const auto page = pages_.find(address / page_size);
  return page != pages_.end() && page->second.written[address % page_size] != 0;
}

void Memory::expect_bytes(std::uint64_t address, std::span<const std::uint8_t> expected,
                          SourceLocation location) const {
  std::vector<std::uint8_t> actual(expected.size());
  read_bytes(address, actual, location);
  for (std::size_t i = 0; i < actual.size(); ++i) {
    check(expected[i] == actual[i], {"the byte at {:#x} differs\n  expected {:#x}   got {:#x}", location},
          address + i, expected[i], actual[i]);
  }
}

std::uint64_t Memory::load_elf(const std::string& path, SourceLocation location) {
  const std::string content = read_file(path, location);
  if (!content.starts_with(ELFMAG) || content.size() < EI_NIDENT || content[EI_DATA] != ELFDATA2LSB)
    refuse({"{} is not a little-endian ELF file", location}, path);
  return content[EI_CLASS] == ELFCLASS64
             ? load_segments<Elf64_Ehdr, Elf64_Phdr>(*this, content, path, location)
             : load_segments<Elf32_Ehdr, Elf32_Phdr>(*this, content, path, location);
}

void Memory::load_hex(const std::string& path, std::uint64_t base, std::size_t word_size,
                      SourceLocation location) {
  if (word_size < 1 || word_size > 8) refuse({"word_size must be 1 to 8, got {}", location}, word_size);
  const std::string content = read_file(path, location);
  std::uint64_t word_index = 0;
  std::size_t position = content.starts_with("\xef\xbb\xbf") ? 3 : 0;
  const auto report_error = [&](const std::string& cause) {
    const std::string_view parsed = std::string_view{content}.substr(0, position);
    refuse({"{}:{}: {}", location}, path, 1 + std::ranges::count(parsed, '\n'), cause);
  };
  while ((position = content.find_first_not_of(" \t\r\n\f", position)) != std::string::npos) {
    if (content.compare(position, 2, "//") == 0) {
      position = content.find('\n', position);
    } else if (content.compare(position, 2, "/*") == 0) {
      const std::size_t end = content.find("*/", position + 2);
      if (end == std::string::npos) report_error("the comment has no end");
      position = end + 2;
    } else {
      const std::size_t end = content.find_first_of(" \t\r\n\f/", position + 1);
      std::string token = content.substr(position, end - position);
      const bool is_address = token[0] == '@';
      std::erase(token, '_');
      std::uint64_t value = 0;
      const char* token_end = token.data() + token.size();
      const auto result = std::from_chars(token.data() + (is_address ? 1 : 0), token_end, value, 16);
      if (result.ec != std::errc{} || result.ptr != token_end ||
          (!is_address && value > detail::make_low_mask(8 * static_cast<int>(word_size)))) {
        report_error(fmt::format("'{:.32}' is not a hexadecimal word of {} bytes", token, word_size));
      }
      if (is_address) {
        word_index = value;
      } else {
        write_word(base + (word_index++ * word_size), value, (1U << word_size) - 1);
      }
      position = end;
    }
  }
}

}  // namespace playtest
