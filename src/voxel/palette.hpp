#pragma once

#include <map>
#include <optional>
#include <span>
#include <string_view>
#include <terrella/terrain/material.hpp>

namespace terrella {

/// Indexed by Material. The numbers are stored in worlds: add to the end, and never reorder.
std::span<const MaterialInfo> built_in_materials();

/// The materials of one world: the built-in ones, and its own.
class Palette {
 public:
  static constexpr int first_own = 32;
  static constexpr int size = 256;

  /// Whether it is one of the built-in ones that give up their names to a world's own.
  static bool yields_name(Material material) { return material >= Material::glass && int(material) < first_own; }

  /// A number that names no material gives stone's.
  const MaterialInfo& operator[](Material material) const;
  bool has(Material material) const;
  bool can_build_with(Material material) const { return material > Material::bedrock && has(material); }
  const std::map<Material, MaterialInfo>& own() const { return own_; }

  /// Adds a material under a number, or changes how one of the same name looks. Throws a UsageError if it is out of
  /// range, or if the number or the name belongs to another.
  void define(Material material, const MaterialInfo& info);
  std::optional<Material> find(std::string_view name) const;
  /// For defining one: the number that holds this name, or else the lowest free one. Throws an Error if all are taken.
  Material number_for(std::string_view name) const;

  /// A material that one can build with, in any letter case. Throws a UsageError that starts with `what`.
  Material parse(std::string_view what, std::string_view name) const;

 private:
  std::map<Material, MaterialInfo> own_;
};

}  // namespace terrella
