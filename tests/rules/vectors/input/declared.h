struct float3;
void move(struct float3* to);
namespace other {
struct int2;
}
