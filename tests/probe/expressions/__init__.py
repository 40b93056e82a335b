from apicompat.source.scopes import Scope


def top_of(package):
    return Scope(package.source.module("pkg"))


def origin_in(package, name):
    return package.source.resolve(top_of(package), name.split("."))
