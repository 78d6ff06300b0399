// Each tile learns two colours, and the edge between them.
struct Edge
{
    float2 normal;
    float offset;
}

struct Tile : IDifferentiable
{
    float3 front, back;
    float3 cut;

    [Differentiable]
    float3 colorAt(no_diff float2 at)
    {
        let edge = Edge(cut.xy + 1.5, cut.z);
        let side = tanh(dot(edge.normal, at) + edge.offset);
        return lerp(back, front, 0.5 + 0.5 * side);
    }
}

[Differentiable]
float loss(Tile tile, no_diff float2 at, no_diff float3 wanted)
{
    let miss = tile.colorAt(at) - wanted;
    return dot(miss, miss);
}

Texture2D<float3> photo;

/// One step of gradient descent, over the 4 by 4 texels under a tile.
Tile improve(Tile tile, uint2 place)
{
    var slope = Tile.dzero();
    for (uint i = 0; i < 16; i++)
    {
        let texel = uint2(i % 4, i / 4);
        var pair = diffPair(tile);
        bwd_diff(loss)(pair, texel / 2.0 - 0.75, photo[4 * place + texel], 1.0);
        slope = Tile.dadd(slope, pair.d);
    }

    tile.front -= 0.02 * slope.front;
    tile.back -= 0.02 * slope.back;
    tile.cut -= 0.3 * slope.cut / (length(slope.cut) + 0.02);
    return tile;
}

// A buffer keeps its contents from one frame to the next.
//TEST_INPUT: ubuffer(count=256, stride=36):out,name=tiles
RWStructuredBuffer<Tile> tiles;
RWTexture2D<float4> picture;
groupshared Tile current;

[shader("compute")]
[numthreads(16, 16, 1)]
void fit(uint2 place : SV_GroupID, uint2 thread : SV_GroupThreadID)
{
    let index = 16 * place.y + place.x;
    if (all(thread == 0))
    {
        current = improve(tiles[index], place);
        tiles[index] = current;
    }

    GroupMemoryBarrierWithGroupSync();
    picture[16 * place + thread] = float4(current.colorAt((thread + 0.5) / 8.0 - 1.0), 1.0);
}
