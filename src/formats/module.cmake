terrella_module(formats USES terrella::terrain PNG::PNG tomlplusplus::tomlplusplus)
